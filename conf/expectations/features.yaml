# Checked on the features, a row for each user and lead, before they are committed.
# Columns: user_id, label, lead_weeks, and `stored`, the number of values in the row (slow: it reads them all).
expectations:
  - type: expect_table_row_count_to_equal
    kwargs: {value: {$PARAMETER: cohort_rows}}
    description: Each positive and negative must have one row at each lead.
  - type: expect_column_values_to_be_in_set
    kwargs: {column: label, value_set: [0, 1]}
    description: Each row must have a label.
