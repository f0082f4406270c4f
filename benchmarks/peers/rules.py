"""The default study's settings, as the numbers that the SQL needs. Times are microseconds, and days are UTC."""

from searchlogs.segments import DAY, MINUTE, WEEK
from searchlogs.settings.study import Settings

SETTINGS = Settings()
LEADS = SETTINGS.cohort.lead_weeks
GAP = round(SETTINGS.sessions.gap_minutes * MINUTE)
WINDOW = SETTINGS.features.window_days * DAY
FIRST_LEAD = LEADS[0] * WEEK

# Leads lie whole windows apart, so a user's windows are aggregated once and serve every lead.
SKIPPED_WINDOWS = [(lead * WEEK - FIRST_LEAD) // WINDOW for lead in LEADS]
assert all((lead * WEEK - FIRST_LEAD) % WINDOW == 0 for lead in LEADS)

# A query's window, counted back from the first lead's cut-off.
WINDOWS_BACK = f"CAST(floor((index_at - {FIRST_LEAD} - 1 - t) / {WINDOW}) AS BIGINT)"
