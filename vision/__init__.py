"""Pictures to boards and back. No screen, no mouse."""
