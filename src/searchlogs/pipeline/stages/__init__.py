"""Each stage reads, checks, computes, checks and commits. It first brings the stages before it up to date."""
