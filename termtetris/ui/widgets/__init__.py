"""The parts that screens are made of: pages, forms, charts and styles."""
