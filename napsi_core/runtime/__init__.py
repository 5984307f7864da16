"""What every process needs to run: settings, logs and the job queue."""
