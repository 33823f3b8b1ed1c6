from autonomy.gates.case import Case, Code, Hold
from autonomy.gates.order import GATES, Result, first_hold, judge

__all__ = ["GATES", "Case", "Code", "Hold", "Result", "first_hold", "judge"]
