# Checked on the cohort, a row for every user, before it is committed.
# Columns: user_id, user_key, queries, sessions, is_case, index_at, and for the first lead:
# status, lookup_start, lookup_queries.
expectations:
  - type: expect_column_proportion_of_unique_values_to_be_between
    kwargs: {column: user_key, min_value: 1}
    description: Each user must have one row, and a key of their own.
  - type: expect_column_values_to_not_be_null
    kwargs: {column: status}
    description: Each user must have a status.
