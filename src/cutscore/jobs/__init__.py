"""The public calls, one a module. Each checks its options, then joins the packages below."""
