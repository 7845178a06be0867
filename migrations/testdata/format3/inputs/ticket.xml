<Ticket><No>T1</No><Hours>5.5</Hours><Hours>1.250</Hours><Other/></Ticket>
