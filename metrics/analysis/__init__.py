"""From stored outcomes to figures. `reports/` arranges them and `pages/` shows them."""
