<Ticket><No>T1</No><Hours>5.5</Hours><Hours>2.000</Hours><Other/></Ticket>
