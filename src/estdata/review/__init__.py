"""People verify items: tasks go out to Label Studio or a spreadsheet, and judgements come back as revisions."""
