"""Seeded puzzle generators and a camera simulator."""
