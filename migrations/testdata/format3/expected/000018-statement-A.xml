<Statement xmlns="urn:example:statement:1"><Account>A</Account><Entry><Amount>9.50</Amount><At>2026-03-02T08:15:00+01:00</At><State>new</State></Entry></Statement>
