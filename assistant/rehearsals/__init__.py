"""What Connect would do with old mail.

From the browser it is worked in the background against the real workspace, and from the command line in a
throwaway one.
"""
