"""What the coach takes and answers, over HTTP and between services. See docs/coach.md."""
