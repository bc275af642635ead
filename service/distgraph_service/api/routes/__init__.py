"""The endpoints. They only translate between HTTP and `Memory`."""
