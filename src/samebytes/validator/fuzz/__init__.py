"""Looking beyond the vectors for inputs on which a target and the reference disagree."""
