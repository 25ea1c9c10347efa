"""The parts that every picture is made of: styled lines, the look of the theme, and charts."""
