"""What every route of the API shares. The routes live in their apps, and `connect_site.api` names them."""
