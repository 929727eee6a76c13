"""What the worker runs. A web process never imports these."""
