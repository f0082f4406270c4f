"""Google Takeout exports, as data-donation studies collect them."""
