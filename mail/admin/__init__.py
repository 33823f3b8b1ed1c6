from mail.admin import contacts, filters, mailboxes

__all__ = ["contacts", "filters", "mailboxes"]
