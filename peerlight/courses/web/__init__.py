"""What every page and endpoint shares: who may call it, forms, searching, paging and downloads."""
