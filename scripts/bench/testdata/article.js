const total = [...document.querySelectorAll(".count")].reduce((sum, cell) => sum + Number(cell.textContent), 0);
document.getElementById("sailings").textContent = `In all there are ${total} sailings a day.`;
let tickets = 0;
document.getElementById("add").onclick = () => (document.getElementById("tickets").textContent = `Tickets in the basket: ${++tickets}`);
