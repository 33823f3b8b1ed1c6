"""Where Facts meet replies: which replies cite a Fact, and who was told one that has changed."""
