/** The query box's chips. `sort` is the order that the table starts in. */
export const EXAMPLES = [
  {
    label: "Filter",
    sql: "select id, customer, total, round(total * 0.2, 2) as tax\nfrom orders\nwhere status = 'PAID' and total > 50",
  },
  {
    label: "Group by",
    sql: "select status, count(*) as orders, sum(total) as revenue\nfrom orders\ngroup by status",
  },
  {
    label: "Window",
    sql: "select window_start, count(*) as orders, sum(total) as revenue\nfrom hop(orders, placed_at, '1 minute', '3 minutes')\ngroup by window_start",
    sort: { name: "window_start", descending: true },
  },
  {
    label: "Join",
    sql: "select id, name, total\nfrom orders join customers on nickname = customer\norder by total desc limit 5",
    sort: { name: "total", descending: true },
  },
  {
    label: "Recent",
    sql: "select id, customer, placed_at\nfrom orders\nwhere placed_at > now() - interval '20 seconds'",
  },
  {
    label: "A typo",
    sql: "select id, totl\nfrom orders",
  },
];
