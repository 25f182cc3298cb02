"""From footage and its music to a plan: joins the editor, the matcher and the composer."""
