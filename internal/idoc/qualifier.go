package idoc

// QualifierValues returns the common values of one of SAP's qualifiers, and nil for any other field.
func QualifierValues(field string) []string {
	switch field {
	case "PARVW", "PARTNER_Q":
		return []string{"AG", "WE", "RE", "RG", "LF"}
	case "QUALF", "QUALP", "QUALZ", "QUAL", "QUALIFIER":
		return []string{"001", "002", "003", "004", "005", "006", "007", "008", "009", "010", "011", "012"}
	case "IDDAT":
		return []string{"001", "002", "011", "012", "022", "026"}
	case "SUMID":
		return []string{"001", "002", "005", "010", "011"}
	case "TDID":
		return []string{"0001", "0002", "F01", "F02"}
	case "KSCHL":
		return []string{"PR00", "PB00", "MWST"}
	}
	return nil
}

// IsQualifier reports whether a field says what the rest of its segment is about, such as the role of a partner.
func IsQualifier(field string) bool { return QualifierValues(field) != nil }

// PrecedesQualifier reports whether a field is one of the flags that some segments have before their qualifier.
func PrecedesQualifier(field string) bool { return field == FunctionField || field == "ALCKZ" }
