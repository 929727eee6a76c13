"""A student's three steps through a peer question: answer, review and result."""
