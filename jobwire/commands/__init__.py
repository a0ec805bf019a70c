"""The commands. Each imports what is heavy only when it runs, since cron pays for start-up."""
