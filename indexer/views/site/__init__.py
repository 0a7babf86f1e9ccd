"""What every page shares: guards, middleware and error pages."""
