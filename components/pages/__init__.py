"""One module or folder a page: its layout, and thin callbacks. Each defines `PAGE`."""
