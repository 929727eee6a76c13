"""Starting next term's course from this one."""
