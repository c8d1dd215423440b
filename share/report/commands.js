// commands.js - what to type for the rows that an explorer's table shows.
