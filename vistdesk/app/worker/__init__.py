"""The long-lived process that holds the models, and its client. It never writes to the library."""
