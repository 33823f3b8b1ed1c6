"""The spellings of units and currencies, and which units convert exactly into which."""

import re
from decimal import Decimal

_UNITS = {
    "%": "%|percent|per cent",
    "second": "seconds?|secs?",
    "minute": "minutes?|mins?",
    "working hour": "(?:working|business|office) hours?",
    "hour": "hours?|hrs?|h",
    "working day": "(?:working|business|work) ?days?|weekdays?",
    "day": "(?:calendar |full |clear )?days?",
    "night": "nights?",
    "week": "weeks?|wks?",
    "fortnight": "fortnights?",
    "month": "(?:calendar |full )?months?",
    "year": "years?|yrs?",
    "mph": "mph|miles (?:per|an) hour",
    "km/h": "km/h|kph|kmh|kilomet(?:er|re)s (?:per|an) hour",
    "m²": "m²|m2|sq m|square met(?:er|re)s?",
    "ft²": "ft²|sq ft|square f(?:oo|ee)t",
    "mm": "mm|millimet(?:er|re)s?",
    "cm": "cm|centimet(?:er|re)s?",
    "m": "m|met(?:er|re)s?",
    "km": "km|kilomet(?:er|re)s?",
    "inch": "inch(?:es)?|″",
    "foot": "ft|foot|feet",
    "mile": "miles?",
    "mg": "mg|milligrams?",
    "g": "g|grams?",
    "kg": "kgs?|kilos?|kilograms?",
    "oz": "oz|ounces?",
    "lb": "lbs?",
    "ml": "ml|millilit(?:er|re)s?",
    "l": "l|lit(?:er|re)s?",
    "gallon": "gallons?",
    "°C": "[°º] ?C|degrees? (?:C|celsius|centigrade)",
    "°F": "[°º] ?F|degrees? (?:F|fahrenheit)",
    "°": "[°º]|degrees?",
    "KB": "kb|kilobytes?",
    "MB": "mb|megabytes?",
    "GB": "gb|gigabytes?",
    "TB": "tb|terabytes?",
    "W": "w|watts?",
    "V": "v|volts?",
    "Nm": "nm|newton met(?:er|re)s?",
} | {
    unit: unit for unit in ("Wh", "kWh", "kW", "mAh", "psi", "bar", "Hz", "MHz", "GHz", "Mbps", "Gbps", "dB")
}

_CODES = (
    "CAD",
    "AUD",
    "NZD",
    "CHF",
    "SEK",
    "NOK",
    "DKK",
    "PLN",
    "CZK",
    "CNY",
    "HKD",
    "SGD",
    "ZAR",
    "MXN",
    "BRL",
)
_SIGNS = (
    {
        "GBP": "£|GBP",
        "EUR": "€|EUR",
        "USD": r"(?:US)?\$|USD",
        "JPY": "¥|JPY",
        "INR": r"₹|INR|Rs\.?",
        "KRW": "₩|KRW",
    }
    | {code: code for code in _CODES}
    | {"CAD": r"CA?\$|CAD", "AUD": r"AU?\$|AUD", "NZD": r"NZ\$|NZD"}
)
_NAMES = {
    "GBP": "pounds?(?: sterling)?|quid",
    "EUR": "euros?",
    "USD": "(?:US )?dollars?|bucks?",
    "CAD": "Canadian dollars?",
    "AUD": "Australian dollars?",
    "JPY": "yen",
    "INR": "rupees?",
    "CHF": "(?:Swiss )?francs?",
    "kr": "kr|kron[eo]r|krona",
    "pence": "pence|penny",
    "cents": "cents?|¢",
}
CENTS = {"pence": "GBP", "p": "GBP", "cents": "USD"}

UNIT = "(?:" + "|".join(_UNITS.values()).replace(" ?", "\0").replace(" ", "[ -]").replace("\0", " ?") + ")"
SIGN = f"(?:{'|'.join(_SIGNS.values())})"
CURRENCY = f"(?:{'|'.join([*_NAMES.values(), *_SIGNS.values()])})"

_EXACTLY = {
    "minute": (60, "second"),
    "hour": (3600, "second"),
    "day": (86_400, "second"),
    "week": (7 * 86_400, "second"),
    "fortnight": (14 * 86_400, "second"),
    "year": (12, "month"),
    "cm": (10, "mm"),
    "m": (1000, "mm"),
    "km": (10**6, "mm"),
    "g": (1000, "mg"),
    "kg": (10**6, "mg"),
    "l": (1000, "ml"),
}


def unit_named(text: str) -> str:
    """The one name of a unit or currency that UNIT, SIGN or CURRENCY matched."""
    for table in (_UNITS, _SIGNS, _NAMES):
        for name, spellings in table.items():
            if re.fullmatch(spellings, text.replace("-", " "), re.I):
                return name
    return text.casefold()


def in_base_unit(value: Decimal, unit: str) -> tuple[Decimal, str]:
    factor, base = _EXACTLY.get(unit, (1, unit))
    return value * factor, base
