"""LTI 1.3 Advantage: launches, deep links, grade delivery and rosters. The app is optional."""
