"""What the workers run. Only they import these modules, and with them the heavy libraries."""

# Jobs that write a course's explanations, or their scores, take turns in this lane of its lock.
EXPLANATIONS_LANE = "explanations"
