"""What waits to be sent to Discord, and where each message is once it has been."""
