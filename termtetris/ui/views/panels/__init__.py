"""The panels beside a well. They show whatever readouts a mode offers, and know no mode."""
