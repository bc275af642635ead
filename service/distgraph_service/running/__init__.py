"""What a long-lived service needs, whichever protocol it speaks."""
