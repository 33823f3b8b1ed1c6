from unfold.sites import UnfoldAdminSite


class Site(UnfoldAdminSite):
    pass
