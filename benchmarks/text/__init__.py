"""Text models and screening, beside the paper and the targets."""
