"""The command line, the config and the daemon that joins the other packages."""
