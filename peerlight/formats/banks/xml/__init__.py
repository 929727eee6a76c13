"""XML that other systems export."""
