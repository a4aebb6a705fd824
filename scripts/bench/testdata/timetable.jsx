import React, { useEffect, useState } from "react";
import { createRoot } from "react-dom/client";

const ROUTES = ["North pier", "Fish quay", "The island"].flatMap((route) => [7, 10, 13, 16].map((hour) => ({ route, hour })));

function Timetable() {
  const [sailings, setSailings] = useState([]);
  const [tickets, setTickets] = useState(0);
  useEffect(() => setSailings(ROUTES), []);
  return (
    <main>
      <h1>Winter timetable</h1>
      <p>In all there are {sailings.length} sailings a day. Season tickets hold on every route, and bicycles travel free.</p>
      <table>
        <tbody>
          {sailings.map(({ route, hour }) => (
            <tr key={route + hour}>
              <td><a href={`/routes/${hour}`}>{route}</a></td>
              <td>{hour}:00</td>
            </tr>
          ))}
        </tbody>
      </table>
      <p><button onClick={() => setTickets(tickets + 1)}>Add a ticket</button> <span>Tickets in the basket: {tickets}</span></p>
    </main>
  );
}

createRoot(document.getElementById("root")).render(<Timetable />);
