"""What the rules ask about a study: inputs, settings and targets."""
