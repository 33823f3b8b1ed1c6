"""Mail to members: notices of what needs them, invitations and password links."""
