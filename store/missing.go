package store

// IsMissingTable reports whether err says that a table or its schema is gone, as when a mapping has been retired.
func IsMissingTable(err error) bool {
	const undefinedTable, invalidSchemaName = "42P01", "3F000"
	return hasCode(err, undefinedTable, invalidSchemaName)
}
