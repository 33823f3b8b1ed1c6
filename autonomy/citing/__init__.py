"""Where knowledge meets replies: who was told a Fact, and who waited for one."""
