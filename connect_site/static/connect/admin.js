// Select2 replaces a labelled <select> with controls that have no name. This runs after it has.
django.jQuery(() => {
  for (const select of document.querySelectorAll("select.admin-autocomplete")) {
    const name = select.labels[0].textContent.replace("*", "").trim();
    for (const part of select.nextElementSibling.querySelectorAll("[role]:not([role=presentation])")) {
      part.removeAttribute("aria-labelledby");
      part.setAttribute("aria-label", name);
    }
    django.jQuery(select).on("select2:open", () => {
      const search = document.querySelector(".select2-dropdown .select2-search__field");
      search.setAttribute("aria-label", "Search");
      document.querySelector(".select2-results__options").setAttribute("aria-label", name);
      search.focus();
    });
  }
});
