"""Sets of questions with known answers, put through ordinary runs and scored."""
